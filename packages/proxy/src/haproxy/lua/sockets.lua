local sockets = {}

local function converse(socket, path, message, read)
  return socket:connect("unix@" .. path) and socket:send(message) and read(socket) or nil
end

-- Sends a message to a Unix socket, and returns what `read` makes of the answer, or else nil.
function sockets.ask(path, timeout_seconds, message, read)
  local socket = core.tcp()
  socket:settimeout(timeout_seconds)
  local finished, result = pcall(converse, socket, path, message, read)
  socket:close()
  assert(finished, result)
  return result
end

return sockets
