-- Gives `%[lua.retained]`: the bytes that this thread's Lua holds. Each call also moves its clock
-- on by an hour, so that no test waits for a cache's generation to end.
local now, skipped = core.now, 0

function core.now() -- luacheck: ignore 122
  local time = now()
  time.sec = time.sec + skipped
  return time
end

core.register_fetches("retained", function()
  skipped = skipped + 3600
  -- What has a finalizer goes only with the second collection.
  collectgarbage()
  collectgarbage()
  return math.tointeger(collectgarbage("count") * 1024)
end)
