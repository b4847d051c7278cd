local constants = require("constants")
local paths = require("paths")
local templates = require("templates")

local REFUSE_AMBIGUOUS_SLASHES = constants.flag("REFUSE_AMBIGUOUS_SLASHES")

-- Dots that stayed within the rule's path could lead out of the path that replaces it.
local function changed(exchange, change)
  local path = exchange:path()
  local is_unsafe = REFUSE_AMBIGUOUS_SLASHES and change.prefix and paths.has_dot_segment(path)
  return not is_unsafe and paths.changed(path, change)
end

local function templated(exchange, step)
  local path = templates.path(exchange, step)
  return not paths.has_dot_segment(path) and path
end

return {
  on_request = function(exchange, step)
    -- A script's `break` also skips the rewrite that comes after the script.
    if exchange.path_is_final then
      return nil
    end
    local path = step.change and changed(exchange, step.change)
      or not step.change and templated(exchange, step)
    if not path then
      return { status = 400 }
    end
    local query = step.query and templates.query(exchange, step.query) or ""
    local own = exchange:query_string():sub(2)
    exchange:rewrite(path, query ~= "" and (own == "" and query or query .. "&" .. own) or nil)
  end,
}
