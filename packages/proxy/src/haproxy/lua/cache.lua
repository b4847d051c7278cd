-- Two generations: what goes unused for a whole one is dropped, so nothing needs to be deleted.
local Cache = {}
Cache.__index = Cache

function Cache.new(generation_size)
  return setmetatable({ young = {}, old = {}, count = 0, size = generation_size }, Cache)
end

-- `find(key)` gives the value of a key that is not held. It may pause, and its nil is not kept.
function Cache:get(key, find)
  local value = self.young[key]
  if value then
    return value
  end
  value = self.old[key] or find(key)
  if value then
    if self.count == self.size then
      self.young, self.old, self.count = {}, self.young, 0
    end
    self.young[key], self.count = value, self.count + 1
  end
  return value
end

return Cache
