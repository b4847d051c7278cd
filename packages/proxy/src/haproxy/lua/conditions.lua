-- The parts of a match that a path lookup cannot decide.
local regex = require("regex")
local text = require("text")

local conditions = {}

local function compile(exchange, part)
  if part.type == "regex" then
    part.search = part.search or regex.compile(exchange, part.program, part.ignoreCase)
  end
  return part.type ~= "regex" or part.search ~= nil
end

-- Whether PCRE2 takes every regex of the match. It may pause.
function conditions.compile(exchange, match)
  if match.accepted == nil then
    local accepted = not match.path or compile(exchange, match.path)
    for _, parts in ipairs({ match.headers, match.query }) do
      for _, part in ipairs(parts) do
        accepted = compile(exchange, part) and accepted
      end
    end
    match.accepted = accepted
  end
  return match.accepted
end

local function path_holds(exchange, part, path)
  if part.search then
    return part.search(exchange, path)
  elseif part.type == "exact" then
    return path == part.value
  end
  -- A refused regex takes what it may have been meant for, which its closed route then answers.
  local start = part.value or part.literalStart
  if not start then
    return false
  end
  exchange:spend(0, #start)
  if part.type == "regex" then
    return path:sub(1, #start):lower() == start:lower()
  end
  local following = path:sub(#start + 1, #start + 1)
  return text.starts_with(path, start)
    and (part.type == "begins" or following == "" or following == "/")
end

local function value_holds(exchange, part, value)
  exchange:spend(1)
  if value == nil or part.type == "exact" then
    return value ~= nil and value == part.value
  end
  return not part.search or part.search(exchange, value)
end

function conditions.hold(match, exchange)
  conditions.compile(exchange, match)
  exchange:spend(1)
  if match.method and match.method ~= exchange:method() then
    return false
  end
  if match.path and not path_holds(exchange, match.path, exchange:comparable_path()) then
    return false
  end
  for _, part in ipairs(match.headers) do
    if not value_holds(exchange, part, exchange:matched_header(part.name)) then
      return false
    end
  end
  for _, part in ipairs(match.query) do
    if not value_holds(exchange, part, exchange:parameter(part.name)) then
      return false
    end
  end
  return true
end

return conditions
