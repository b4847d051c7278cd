-- Two generations: what goes unused for a whole one is dropped, so nothing needs to be deleted.
local Cache = {}
Cache.__index = Cache

local CONFIG_GENERATION_SECONDS = 10

function Cache.new(generation_size)
  return setmetatable({ young = {}, old = {}, count = 0, size = generation_size }, Cache)
end

-- For keys that come from the config, and so are limited by its size. A generation also lasts some
-- seconds: one search of a host with more routes than the cache holds would otherwise drop each
-- entry just before the next search needs it.
function Cache.of_config(generation_size)
  local cache = Cache.new(generation_size)
  cache.began = 0
  return cache
end

local function renew(cache)
  if cache.began then
    local now = core.now().sec
    if math.abs(now - cache.began) < CONFIG_GENERATION_SECONDS then
      return
    end
    cache.began = now
  end
  cache.young, cache.old, cache.count = {}, cache.young, 0
end

function Cache:set(key, value)
  if self.count >= self.size then
    renew(self)
  end
  self.young[key], self.count = value, self.count + 1
end

-- `find(key)` gives the value of a key that is not held. It may pause, and its nil is not kept.
function Cache:get(key, find)
  local value = self.young[key]
  if value then
    return value
  end
  value = self.old[key] or find and find(key)
  if value then
    self:set(key, value)
  end
  return value
end

return Cache
