-- The helper holds the hashes and does the hashing. Here a user has only the id of a hash.
local Cache = require("cache")
local constants = require("constants")
local sockets = require("sockets")

local basic_auth = {}

local SOCKET = constants.text("PASSWORD_SOCKET")
local TIMEOUT_SECONDS = 30
local MAX_PASSWORD_BYTES = 512

-- Keyed by the hash's id with the password, so an entry is of no use once the hash has changed.
local accepted = Cache.new(4096)

local function credentials(exchange)
  local header = exchange.original:header("authorization") or ""
  local encoded = header:match("^[Bb][Aa][Ss][Ii][Cc] +([%w+/]+)=?=?$")
  local decoded = encoded and exchange.txn.c:b64dec(encoded .. ("="):rep(-#encoded % 4))
  return (decoded or ""):match("^([^:]*):([^\0]*)$")
end

local function read_line(socket)
  return socket:receive("*l")
end

-- "right", "wrong", or anything else if the helper cannot tell.
local function verdict_of(convert, hash_id, password)
  local question, verdict = hash_id .. " " .. convert:hex(":" .. password):sub(3) .. "\n", "right"
  accepted:get(convert:sha2(question, 256), function()
    verdict = sockets.ask(SOCKET, TIMEOUT_SECONDS, question, read_line)
    return verdict == "right" or nil
  end)
  return verdict
end

function basic_auth.refusal(exchange, check)
  local name, password = credentials(exchange)
  local hash_id = name and #password <= MAX_PASSWORD_BYTES and check.users[name]
  local verdict = not hash_id and "wrong" or verdict_of(exchange.txn.c, hash_id, password)
  if verdict == "wrong" then
    return { status = 401, headers = { { name = "www-authenticate", value = check.challenge } } }
  end
  return verdict ~= "right" and { status = 503 } or nil
end

return basic_auth
