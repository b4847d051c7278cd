-- A script has a step for each of its parts, such as its server's block with the locations.
-- `exchange.script` holds what they have found since the request was last routed.
local addresses = require("addresses")
local headers = require("headers")
local locations = require("policies.script.locations")
local paths = require("paths")
local statements = require("policies.script.statements")
local templates = require("templates")
local text = require("text")

local script = {}

local ADDED_TO = {}
for _, status in ipairs({ 200, 201, 204, 206, 301, 302, 303, 304, 307, 308 }) do
  ADDED_TO[status] = true
end

-- Of the path that the backend will get, so that no location judges another.
local function first_variables(exchange)
  local decoded = text.percent_decoded(exchange.as_sent or exchange.normal_path)
  return {
    uri = (paths.remove_dots(paths.merge_slashes(decoded))),
    args = exchange:query_string():sub(2),
  }
end

-- Returns a reply, or the restart that a new path calls for.
local function run_block(exchange, block, may_stay)
  local state = exchange.script
  table.insert(state.blocks, block)
  state.last_if, state.new_path, state.stays = nil, nil, false
  local reply = statements.run(exchange, block)
  exchange.path_is_final = may_stay and state.stays
  if not reply and state.new_path and not exchange.path_is_final then
    return { restart = state.new_path }
  end
  return reply
end

local function is_refused(exchange, location)
  local key = exchange.original:client().key
  return location.deny and (not key or addresses.within(key, location.deny))
    or location.allow and not (key and addresses.within(key, location.allow))
end

local function run_location(exchange, location)
  local reply = run_block(exchange, location, true)
    or is_refused(exchange, location) and { status = 403 }
  return reply or location.otherwise ~= "route" and { status = location.otherwise } or nil
end

local function run_server(exchange, server)
  local reply
  if exchange.has_run_server then
    table.insert(exchange.script.blocks, server)
  else
    exchange.has_run_server = true
    reply = run_block(exchange, server, false)
  end
  local location = not reply and server.locations[1]
    and locations.pick(exchange, server.locations, exchange.script.place)
  return reply or location and run_location(exchange, location) or nil
end

function script.on_request(exchange, step)
  exchange.variables = exchange.variables or first_variables(exchange)
  exchange.script = exchange.script or { blocks = {} }
  local state = exchange.script
  state.place = step.place or state.place
  exchange.is_guest = exchange.is_guest or step.ofGuest
  -- As in nginx. A backend might end the path there, and so see one that no location has judged.
  local reply = exchange.variables.uri:find("\0", 1, true) and { status = 400 }
    or step.server and run_server(exchange, step.server)
    or step.route and run_block(exchange, step.route, true)
    or nil
  if reply and reply.restart then
    exchange.script = nil
  else
    state.has_answered = reply ~= nil
  end
  return reply
end

local function apply(exchange, response, header)
  local value = templates.line(exchange, header.value)
  local is_added = value ~= "" and (header.op ~= "add" or ADDED_TO[exchange.status])
  if header.op == "set" or is_added and header.name == "content-type" then
    response:remove(header.name)
  end
  if is_added then
    response:add(header.name, value)
  end
end

local function adds_any(block)
  for _, header in ipairs(block.headers) do
    if header.op ~= "set" then
      return true
    end
  end
end

-- Takes back what the outer blocks have added under a name that the `if` adds too.
local function hide_outer(exchange, response, blocks, inner)
  local is_added = {}
  for _, header in ipairs(inner.headers) do
    is_added[header.name] = is_added[header.name] or header.op ~= "set"
  end
  -- Only the innermost block with a name has added it, and its values are the response's last.
  local adder = {}
  for depth = #blocks, 1, -1 do
    local outer = blocks[depth].headers
    for at = #outer, 1, -1 do
      local name = outer[at].name
      if outer[at].op ~= "set" and is_added[name] and (adder[name] or depth) == depth then
        adder[name] = depth
        local values = response:values(name)
        if values[#values] == templates.line(exchange, outer[at].value) then
          table.remove(values)
          headers.replace(response, name, values)
        end
      end
    end
  end
end

-- A backend's response gets the headers of the outer blocks from other policies,
-- and an `if`'s after those.
function script.after_response(exchange, _, response)
  local state = exchange.script
  if not state or state.has_responded then
    return nil
  end
  state.has_responded = true
  if state.last_if and not state.has_answered then
    hide_outer(exchange, response, state.blocks, state.last_if)
  end
  local blocks, adder = state.has_answered and state.blocks or {}, nil
  blocks[#blocks + 1] = state.last_if
  for _, block in ipairs(blocks) do
    adder = adds_any(block) and block or adder
  end
  for _, block in ipairs(blocks) do
    for _, header in ipairs(block.headers) do
      if header.op == "set" or block == adder then
        apply(exchange, response, header)
      end
    end
  end
end

return script
