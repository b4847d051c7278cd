-- Two generations: what goes unused for a whole one is dropped, so nothing needs to be deleted.
local Cache = {}
Cache.__index = Cache

-- One search of a host with more routes than a cache holds would otherwise drop each entry just
-- before the next search needs it.
local CONFIG_GENERATION_SECONDS = 10

-- A generation ends once its entries weigh `size`, and it has lasted for `seconds`, if given.
function Cache.new(size, seconds)
  local cache = { young = {}, old = {}, weight = 0, size = size, seconds = seconds, began = 0 }
  return setmetatable(cache, Cache)
end

-- For keys that come from the config, and so are limited by its size. Without `weigh(value)`, each
-- entry weighs 1.
function Cache.of_config(size, weigh)
  local cache = Cache.new(size, CONFIG_GENERATION_SECONDS)
  cache.weigh = weigh
  return cache
end

local function renew(cache)
  if cache.seconds then
    local now = core.now().sec
    if math.abs(now - cache.began) < cache.seconds then
      return
    end
    cache.began = now
  end
  cache.young, cache.old, cache.weight = {}, cache.young, 0
end

function Cache:set(key, value)
  if self.weight >= self.size then
    renew(self)
  end
  self.young[key] = value
  self.weight = self.weight + (self.weigh and self.weigh(value) or 1)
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
