-- Asks the helper process; helper/protocol.ts says how.
local addresses = require("addresses")
local Cache = require("cache")
local constants = require("constants")
local sockets = require("sockets")

local helper = {}

local SOCKET = constants.text("HELPER_SOCKET")
local TIMEOUT_SECONDS = 30
local ANSWERS_PER_TENANT = 2048
-- So long at least, a tenant that asks nothing keeps its answers. Its namespace may be gone.
local IDLE_SECONDS = 600

-- Each tenant has a cache of its own, so that none can push out another's answers.
local caches = Cache.new(1, IDLE_SECONDS)

local function new_cache()
  return Cache.new(ANSWERS_PER_TENANT)
end

local function read_line(socket)
  return socket:receive("*l")
end

-- The TCP connection itself, whatever a PROXY header says. One that an old worker holds has none.
local function connection_name(fetch)
  local address = fetch:fc_http_major() == 1 and fetch:fc_src()
  local key = address and addresses.key(address)
  return key and key:sub(2) .. ":" .. fetch:fc_src_port() .. ":" .. fetch:fc_dst_port() or ""
end

-- The helper's answer, or nil if it gave none.
function helper.ask(exchange, material_id, query, timeout_seconds)
  local words = { material_id, query, exchange.tenant, connection_name(exchange.txn.f) }
  local line = table.concat(words, " ") .. "\n"
  return sockets.ask(SOCKET, timeout_seconds or TIMEOUT_SECONDS, line, read_line, exchange)
end

-- The table that `read` makes of the helper's answer, or of "" for none. If that has `expires`, in
-- seconds since the epoch, it is given again until then. It is kept under the material's id with
-- the query, so it is of no use once the material has changed.
function helper.recall(exchange, material_id, query, read)
  local cache = caches:get(exchange.tenant, new_cache)
  local key = exchange.txn.c:sha2(material_id .. " " .. query, 256)
  local kept = cache:get(key)
  if kept and kept.expires > exchange.txn.f:date() then
    return kept
  end
  local answer = read(helper.ask(exchange, material_id, query) or "")
  if answer.expires then
    cache:set(key, answer)
  end
  return answer
end

return helper
