local sockets = {}

local function converse(socket, path, message, read)
  return socket:connect("unix@" .. path) and socket:send(message) and read(socket) or nil
end

-- Sends a message to a Unix socket, and returns what `read` makes of the answer, or else nil.
-- `exchange` is that of the request that waits for the answer, if one does.
function sockets.ask(path, timeout_seconds, message, read, exchange)
  local socket = core.tcp()
  if exchange then
    -- If the client leaves, HAProxy ends this action where it waits, and `hang_up` closes this.
    -- Left open, it would make HAProxy collect all of the thread's garbage, for each such request.
    exchange.socket = socket
    exchange.txn:set_priv(exchange)
    exchange.txn:set_var("txn.has_socket", 1)
  end
  socket:settimeout(timeout_seconds)
  local finished, result = pcall(converse, socket, path, message, read)
  socket:close()
  if exchange then
    exchange.txn:unset_var("txn.has_socket")
  end
  assert(finished, result)
  return result
end

return sockets
