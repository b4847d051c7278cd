-- Which of a script's locations takes a request from its route, by nginx's rules: an exact path;
-- else the longest prefix, if that is final; else the first regex; else the longest prefix.
local statements = require("policies.script.statements")
local text = require("text")

local locations = {}

local function longest_prefix(all, uri, longer_than)
  local best
  for _, location in ipairs(all) do
    local path = location.type ~= "exact" and location.path
    if path and #path > (best and #best.path or longer_than) and text.starts_with(uri, path) then
      best = location
    end
  end
  return best
end

-- ingress-nginx writes a Prefix `/a` as the exact location `/a` and the prefix location `/a/`.
local function rival_of(place, uri)
  if place.type == "exact" or place.type == "prefix" and place.length == #uri then
    return "exact", place.length
  end
  return place.type, place.type == "prefix" and place.length + 1 or place.length
end

-- `place` is the route's own path.
function locations.pick(exchange, all, place)
  local uri = exchange.variables.uri
  exchange:spend(#all)
  for _, location in ipairs(all) do
    if location.type == "exact" and location.path == uri then
      return location
    end
  end
  local rival, length = rival_of(place, uri)
  if rival == "exact" then
    return nil
  end
  -- A location that is as long as the route's path would be an error in nginx. Here it wins.
  local prefix = longest_prefix(all, uri, rival == "regex" and 0 or length - 1)
  if prefix and prefix.type == "finalPrefix" then
    return prefix
  end
  for _, location in ipairs(all) do
    if location.search and statements.search(exchange, location.search, uri) then
      return location
    end
  end
  return rival ~= "regex" and prefix or nil
end

return locations
