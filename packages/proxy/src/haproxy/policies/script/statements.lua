-- Runs a script's statements. What they share is in `exchange.variables` and `exchange.script`.
local paths = require("paths")
local regex = require("regex")
local templates = require("templates")
local text = require("text")

local statements = {}

-- Ends a block with no reply.
local STOP = {}

-- What nginx escapes in a path that it has rewritten, and in a group that goes into a query.
local UNSAFE_IN_PATH = '[%c "#%%<>?\\^`{|}\128-\255]'
local UNSAFE_IN_QUERY = '[%c "#%%&+;<>?\\^`{|}\128-\255]'

-- Sets the variables `1` to `9`, or clears them.
function statements.search(exchange, search, subject)
  search.test = search.test or assert(regex.compile(exchange, search.program, search.ignoreCase))
  local found, groups = search.test(exchange, subject), {}
  if found and search.hasGroups then
    search.groups = search.groups
      or regex.compile_groups(exchange, search.program, search.ignoreCase)
    groups = search.groups(exchange, subject)
  end
  for number = 1, 9 do
    exchange.variables[tostring(number)] = groups[number]
  end
  return found
end

-- Renders with the groups escaped, since they were taken from the decoded path.
local function with_escaped_groups(exchange, unsafe, render, template)
  local plain = exchange.variables
  exchange.variables = setmetatable({}, {
    __index = function(_, name)
      local value = plain[name]
      return value and name:find("^%d$") and text.percent_encoded(value, unsafe) or value
    end,
  })
  local result = render(exchange, template)
  exchange.variables = plain
  return result
end

local function redirect(exchange, status, location)
  local original = exchange.original
  local origin = text.starts_with(location, "/") and original.scheme .. "://" .. original.host or ""
  return { status = status, headers = { { name = "location", value = origin .. location } } }
end

local function new_query(exchange, rewrite)
  local own = rewrite.keepsQuery and exchange.variables.args or ""
  if not rewrite.to.query then
    return own
  end
  -- nginx leaves `&` and `;` alone in a path that was sent without any escape or plus sign.
  local unsafe = exchange.original.path:find("[%%+]") and UNSAFE_IN_QUERY or UNSAFE_IN_PATH
  local query = with_escaped_groups(exchange, unsafe, templates.query, rewrite.to.query)
  return own == "" and query or query .. "&" .. own
end

-- Each returns a reply, `STOP`, or nothing to go on.
local RUN = {}

function RUN.set(exchange, statement)
  exchange.variables[statement.name] = templates.text(exchange, statement.value)
end

RUN["break"] = function(exchange)
  exchange.script.stays = true
  return STOP
end

function RUN.redirect(exchange, statement)
  return redirect(exchange, statement.status, templates.line(exchange, statement.to))
end

function RUN.answer(exchange, statement)
  local body = statement.body and templates.text(exchange, statement.body) or ""
  local headers = { body ~= "" and { name = "content-type", value = statement.contentType } or nil }
  return { status = statement.status, headers = headers, body = body ~= "" and body or nil }
end

function RUN.rewrite(exchange, statement)
  local variables, after = exchange.variables, statement["then"]
  if not statements.search(exchange, statement.search, variables.uri) then
    return nil
  end
  local query = new_query(exchange, statement)
  if type(after) == "number" then
    local url = with_escaped_groups(exchange, UNSAFE_IN_PATH, templates.line, statement.to.path)
    return redirect(exchange, after, query == "" and url or url .. "?" .. query)
  end
  local uri = templates.text(exchange, statement.to.path)
  variables.uri, variables.args = text.starts_with(uri, "/") and uri or "/" .. uri, query
  local path = text.percent_encoded(variables.uri, UNSAFE_IN_PATH)
  if paths.has_dot_segment(path) then
    return { status = 400 }
  end
  exchange:rewrite(path, query)
  exchange.script.new_path, exchange.script.stays = path, after == "break"
  return after ~= "next" and STOP or nil
end

local function holds(exchange, condition)
  local value = templates.text(exchange, condition.value)
  local result = value ~= "" and value ~= "0"
  if condition.search then
    result = statements.search(exchange, condition.search, value)
  elseif condition.equals then
    result = value == templates.text(exchange, condition.equals)
  end
  return result ~= condition.negated
end

local function run(exchange, block)
  for _, statement in ipairs(block.statements) do
    exchange:spend(2)
    local outcome = RUN[statement["do"]](exchange, statement)
    if outcome then
      return outcome
    end
  end
end

RUN["if"] = function(exchange, statement)
  if holds(exchange, statement.condition) then
    exchange.script.last_if = statement
    return run(exchange, statement)
  end
end

-- Returns the reply that the block ends the request with, if it does.
function statements.run(exchange, block)
  local outcome = run(exchange, block)
  return outcome ~= STOP and outcome or nil
end

return statements
