-- At start, HAProxy 2.6 describes every backend and server twice over in each Lua state. Nothing
-- here reads those tables, which take 2 KiB a backend in each, so what is put in them is let go.
-- Later releases have `core.proxies` from the outset, and fill it on demand.
if not core.proxies then
  local sink = setmetatable({}, { __mode = "v" })
  local classes = debug.getregistry()
  classes.Proxy.__newindex = sink
  classes.Server.__newindex = sink
  setmetatable(core, { __newindex = sink })
end
