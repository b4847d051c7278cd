-- Looks up each way in which a backend may read a path. config/src/path-readings.ts explains them.
local constants = require("constants")
local lookup = require("lookup")
local paths = require("paths")

local readings = {}

local MERGE_SLASHES = constants.flag("MERGE_SLASHES")
local UNRESERVED, WRITABLE = "[%w._~-]", '[!"$&->@-~]'
local NO_RULE = {}

local function decoded(path)
  return paths.decode_some(path, WRITABLE)
end

local function lenient(path)
  return (decoded(path):gsub("\\", "/"):gsub(";[^/]*", ""))
end

-- False for a path that climbs above the root, and so reaches no rule.
local function without_dots(path)
  local resolved, climbs = paths.remove_dots(path)
  return not climbs and resolved
end

local function tidied(path)
  return without_dots(paths.merge_slashes(path))
end

-- For a path that a script has made. The rules of the `sanitise` phase do this to a client's.
function readings.normalised(path)
  return (paths.remove_dots(MERGE_SLASHES and paths.merge_slashes(path) or path))
end

-- `own` is what `exchange.normal_path` has reached. Returns "as-sent", "normal" or "refused".
function readings.judge(exchange, own, sent, is_ambiguous)
  local normal = exchange.normal_path
  local reached = { [normal] = own, [false] = NO_RULE }
  exchange:spend(8, 16 * #sent)

  -- What a reading reaches, unless that is the request's own rule.
  local function other(path)
    reached[path] = reached[path] or lookup.find_path(exchange, path)
    return reached[path].route ~= own.route and reached[path]
  end

  local as_decoded, as_lenient = other(tidied(decoded(normal))), other(tidied(lenient(normal)))
  if as_decoded and as_decoded.guarded or as_lenient and as_lenient.guarded == "lenient" then
    return "refused"
  end

  local raw = paths.decode_some(sent, UNRESERVED)
  local strays = other(tidied(decoded(raw))) or other(tidied(lenient(raw)))
  if is_ambiguous and (as_decoded or as_lenient or strays) then
    return "refused"
  end

  for _, path in ipairs({ raw, decoded(raw) }) do
    strays = strays or other(path) or other(without_dots(path))
  end
  return strays and "normal" or "as-sent"
end

return readings
