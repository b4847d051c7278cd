-- Copies go from a task of their own to the mirror frontend, which hands them to their backend.
local mirrors = {}

local SOCKET = "unix@" .. assert(os.getenv("HAPROXY_MIRROR_SOCKET"))
local BUFFER_BYTES = tonumber(os.getenv("HAPROXY_BUFFER_BYTES"))
local BACKEND_HEADER = "x-holdfast-mirror"
local TIMEOUT_SECONDS = 10

-- A body often comes a moment after its headers, and the backend could not answer without it.
local BODY_WAIT_MS = 20

-- Per thread and backend. A mirror that has stalled loses copies rather than using up connections.
local MAX_IN_FLIGHT = 64
local in_flight, waiting = {}, {}

local NOT_COPIED = {
  [BACKEND_HEADER] = true,
  ["connection"] = true,
  ["content-length"] = true,
  ["expect"] = true,
  ["transfer-encoding"] = true,
}

-- Nil unless the request's buffer holds all of it.
local function whole_body(exchange)
  local fetch = exchange.txn.f
  local function has_ended()
    local ended = fetch:internal_htx_has_eom()
    return ended == true or ended == 1
  end
  local may_come = not exchange:header("expect")
    and (tonumber(exchange:header("content-length")) or 0) < BUFFER_BYTES
  for _ = 1, may_come and BODY_WAIT_MS or 0 do
    if has_ended() then
      break
    end
    core.msleep(1)
  end
  return has_ended() and (fetch:req_body() or "") or nil
end

local function head_lines(exchange, body)
  local lines = {}
  for name, values in pairs(exchange.txn.http:req_get_headers()) do
    for index = 0, NOT_COPIED[name] and -1 or #values do
      lines[#lines + 1] = name .. ": " .. values[index] .. "\r\n"
    end
  end
  if body ~= "" or exchange:header("content-length") then
    lines[#lines + 1] = "content-length: " .. #body .. "\r\n"
  end
  return table.concat(lines) .. "connection: close\r\n\r\n"
end

local function deliver(message)
  local socket = core.tcp()
  socket:settimeout(TIMEOUT_SECONDS)
  if socket:connect(SOCKET) and socket:send(message) then
    socket:receive("*l")
  end
  socket:close()
end

-- Every task runs this one function, since early 2.6 releases never free a task's closure.
local function deliver_next()
  local backend, message = table.unpack(table.remove(waiting, 1))
  local delivered, problem = pcall(deliver, message)
  in_flight[backend] = in_flight[backend] > 1 and in_flight[backend] - 1 or nil
  assert(delivered, problem)
end

local function send(backend, message)
  in_flight[backend] = (in_flight[backend] or 0) + 1
  table.insert(waiting, { backend, message })
  core.register_task(deliver_next)
end

local function copy(exchange, backends)
  local body = not exchange:header("upgrade") and whole_body(exchange)
  if not body then
    return
  end
  local start = exchange:method() .. " " .. exchange.txn.f:pathq() .. " HTTP/1.1\r\n"
  local rest = head_lines(exchange, body) .. body
  for _, backend in ipairs(backends) do
    send(backend, start .. BACKEND_HEADER .. ": " .. backend .. "\r\n" .. rest)
  end
end

function mirrors.on_request(exchange, step)
  local backends = {}
  for _, mirror in ipairs(step.mirrors) do
    if math.random() < mirror.fraction and (in_flight[mirror.backend] or 0) < MAX_IN_FLIGHT then
      backends[#backends + 1] = mirror.backend
    end
  end
  if backends[1] then
    -- The one policy that fails open: the real request owes nothing to its copies.
    local copied, problem = pcall(copy, exchange, backends)
    if not copied then
      core.Warning("a request was not mirrored: " .. tostring(problem))
    end
  end
end

return mirrors
