-- The parts of a match that a path lookup cannot decide.
local regex = require("regex")
local text = require("text")

local conditions = {}

local REGEX_WORK = 16

local function compile(match, part)
  if part.type ~= "regex" then
    return true
  end
  match.work = match.work + REGEX_WORK
  part.search = regex.compile(part.value, part.ignoreCase)
  return part.search ~= nil
end

-- Whether PCRE2 takes every regex of the match.
function conditions.compile(match)
  if match.accepted == nil then
    match.work = 1
    local accepted = not match.path or compile(match, match.path)
    for _, parts in ipairs({ match.headers, match.query }) do
      for _, part in ipairs(parts) do
        accepted = compile(match, part) and accepted
      end
    end
    match.accepted = accepted
  end
  return match.accepted
end

local function path_holds(part, path)
  if part.search then
    return part.search(path)
  elseif part.type == "exact" then
    return path == part.value
  elseif part.type == "prefix" then
    return text.starts_with(path .. "/", part.value .. "/")
  elseif part.type == "begins" then
    return text.starts_with(path, part.value)
  end
  -- A refused regex takes what it may have been meant for, which its closed route then answers.
  return part.literalStart ~= nil and text.starts_with(path:lower(), part.literalStart:lower())
end

local function value_holds(part, value)
  if value == nil or part.type == "exact" then
    return value == part.value
  end
  return not part.search or part.search(value)
end

function conditions.hold(match, exchange)
  conditions.compile(match)
  exchange:spend(match.work)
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
