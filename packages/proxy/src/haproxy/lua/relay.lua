-- Requests of our own go to the relay frontend, which hands them to the backend that they name.
local constants = require("constants")
local headers = require("headers")
local sockets = require("sockets")

local relay = {}

local SOCKET = constants.text("RELAY_SOCKET")
-- Tells the relay whether a request is from its own worker or an old one. See http/relay.ts.
local GENERATION = os.getenv(constants.text("GENERATION_VARIABLE")) or ""
local TIMEOUT_SECONDS = 60

-- A body that Lua holds must fit in one buffer, with its headers.
relay.MAX_BODY_BYTES = constants.number("BUFFER_BYTES") - 4096

-- Names the backend in a request, and marks a response as a backend's rather than HAProxy's.
local RELAY_HEADER = constants.text("RELAY_HEADER")

-- These describe one message on one connection.
local NOT_COPIED = {
  [RELAY_HEADER] = true,
  ["connection"] = true,
  ["content-length"] = true,
  ["expect"] = true,
  ["keep-alive"] = true,
  ["transfer-encoding"] = true,
  ["upgrade"] = true,
}

function relay.copy_headers(txn)
  local list = headers.list()
  for name, values in pairs(txn.http:req_get_headers()) do
    for index = 0, NOT_COPIED[name] and -1 or #values do
      list:add(name, values[index])
    end
  end
  return list
end

-- The bytes of `{ method, target, headers, body? }`.
function relay.message(backend, request)
  local lines = {
    request.method .. " " .. request.target .. " HTTP/1.1",
    RELAY_HEADER .. ": " .. backend .. "///" .. GENERATION .. "/call",
    "connection: close",
    request.body and "content-length: " .. #request.body,
  }
  for _, header in ipairs(request.headers) do
    lines[#lines + 1] = header.name .. ": " .. header.value
  end
  return table.concat(lines, "\r\n") .. "\r\n\r\n" .. (request.body or "")
end

local function read_head(socket)
  local status = tonumber((socket:receive("*l") or ""):match("^HTTP/1%.%d (%d%d%d)"))
  local response = { status = status, headers = headers.list(), framing = {} }
  local line = status and socket:receive("*l")
  while line and line ~= "" do
    local name, value = line:match("^([^:]+): ?(.*)")
    if NOT_COPIED[name] then
      response.framing[name] = value
    else
      response.headers:add(name, value)
    end
    line = socket:receive("*l")
  end
  if line and status < 200 then
    return read_head(socket)
  end
  return line and response.framing[RELAY_HEADER] and response
end

local function read_exactly(socket, length)
  local bytes = length == 0 and "" or socket:receive(length)
  return bytes and #bytes == length and bytes
end

local function read_chunks(socket, limit)
  local body = ""
  repeat
    local length = tonumber((socket:receive("*l") or ""):match("^%x+") or "", 16)
    local chunk = length and #body + length <= limit and read_exactly(socket, length)
    body = chunk and (length == 0 or socket:receive("*l")) and body .. chunk
  until not body or length == 0
  return body
end

local function read_body(socket, framing, limit)
  local length = tonumber(framing["content-length"])
  if length then
    return length <= limit and read_exactly(socket, length)
  elseif framing["transfer-encoding"] then
    return read_chunks(socket, limit)
  end
  local body = socket:receive(limit + 1) or ""
  return #body <= limit and body
end

function relay.send(message, timeout_seconds)
  sockets.ask(SOCKET, timeout_seconds, message, read_head)
end

-- `{ status, headers }`, or nil if the backend did not answer. With `body_limit` it also has
-- `body`, if that came whole and is within the limit. `wait_ms` shortens the usual timeout.
function relay.ask(exchange, backend, request, body_limit, wait_ms)
  local seconds = math.min(TIMEOUT_SECONDS, math.max(wait_ms or math.huge, 1) / 1000)
  return sockets.ask(SOCKET, seconds, relay.message(backend, request), function(socket)
    local response = read_head(socket)
    if response and body_limit then
      response.body = read_body(socket, response.framing, body_limit) or nil
    end
    return response
  end, exchange)
end

return relay
