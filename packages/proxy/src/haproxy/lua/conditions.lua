-- The parts of a match that a path lookup cannot decide.
local text = require("text")

local conditions = {}

local function compile(part)
  if part.type ~= "regex" then
    return true
  end
  local compiled, regex = Regex.new(part.value, not part.ignoreCase)
  part.regex = compiled and regex or nil
  return compiled
end

-- Whether PCRE2 takes every regex of the match.
function conditions.compile(match)
  if match.accepted == nil then
    local accepted = not match.path or compile(match.path)
    for _, parts in ipairs({ match.headers, match.query }) do
      for _, part in ipairs(parts) do
        accepted = compile(part) and accepted
      end
    end
    match.accepted = accepted
  end
  return match.accepted
end

-- A refused regex takes what it may have been meant for, which its closed route then answers.
local function path_holds(part, path)
  if part.regex then
    return part.regex:exec(path)
  end
  return part.literalStart ~= nil and text.starts_with(path:lower(), part.literalStart:lower())
end

local function value_holds(part, value)
  if value == nil or part.type == "exact" then
    return value == part.value
  end
  return not part.regex or part.regex:exec(value)
end

function conditions.hold(match, exchange)
  conditions.compile(match)
  if match.method and match.method ~= exchange:method() then
    return false
  end
  if match.path and not path_holds(match.path, exchange:comparable_path()) then
    return false
  end
  for _, part in ipairs(match.headers) do
    if not value_holds(part, exchange:header(part.name)) then
      return false
    end
  end
  for _, part in ipairs(match.query) do
    if not value_holds(part, exchange:parameter(part.name)) then
      return false
    end
  end
  return true
end

return conditions
