-- Gives `%[lua.allocated]`: all the bytes that this thread's Lua has ever taken.
collectgarbage("stop")

core.register_fetches("allocated", function()
  return math.tointeger(collectgarbage("count") * 1024)
end)
