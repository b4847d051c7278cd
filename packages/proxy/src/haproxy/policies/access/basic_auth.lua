-- The helper holds the hashes and does the hashing. Here a user has only the id of a hash.
local helper = require("helper")

local basic_auth = {}

local MAX_PASSWORD_BYTES = 512

local function credentials(exchange)
  local header = exchange.original:header("authorization") or ""
  local encoded = header:match("^[Bb][Aa][Ss][Ii][Cc] +([%w+/]+)=?=?$")
  local decoded = encoded and exchange.txn.c:b64dec(encoded .. ("="):rep(-#encoded % 4))
  return (decoded or ""):match("^([^:]*):([^\0]*)$")
end

local function read_answer(line)
  return { verdict = line, expires = line == "right" and math.huge or nil }
end

-- "right", "wrong", or anything else if the helper cannot tell.
local function verdict_of(exchange, hash_id, password)
  local query = exchange.txn.c:hex(":" .. password):sub(3)
  return helper.recall(exchange, hash_id, query, read_answer).verdict
end

function basic_auth.refusal(exchange, check)
  local name, password = credentials(exchange)
  local hash_id = name and #password <= MAX_PASSWORD_BYTES and exchange.users[name]
  local verdict = not hash_id and "wrong" or verdict_of(exchange, hash_id, password)
  if verdict == "wrong" then
    return { status = 401, headers = { { name = "www-authenticate", value = check.challenge } } }
  end
  return verdict ~= "right" and { status = 503 } or nil
end

return basic_auth
