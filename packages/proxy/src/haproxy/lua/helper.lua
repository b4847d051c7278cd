-- Asks the helper process; helper/protocol.ts says how.
local addresses = require("addresses")
local Cache = require("cache")
local constants = require("constants")
local sockets = require("sockets")

local helper = {}

local SOCKET = constants.text("PASSWORD_SOCKET")
local TIMEOUT_SECONDS = 30
local ANSWERS_PER_TENANT = 2048

-- Each tenant has a cache of its own, so that none can push out another's answers.
local caches = Cache.of_config(4096)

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

-- The helper's answer, or nil if it gave none. One for which `is_lasting` holds is cached, under
-- the material's id with the question, so it is of no use once the material has changed.
function helper.ask(exchange, material_id, question, is_lasting)
  local asked, answer = material_id .. " " .. question, nil
  local cache = caches:get(exchange.tenant, new_cache)
  return cache:get(exchange.txn.c:sha2(asked, 256), function()
    local line = table.concat({ asked, exchange.tenant, connection_name(exchange.txn.f) }, " ")
    answer = sockets.ask(SOCKET, TIMEOUT_SECONDS, line .. "\n", read_line, exchange)
    return answer and is_lasting(answer) and answer or nil
  end) or answer
end

return helper
