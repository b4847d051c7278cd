-- Each check returns nothing to admit the request, or else the reply that refuses it.
local addresses = require("addresses")
local basic_auth = require("policies.access.basic_auth")
local forward_auth = require("policies.access.forward_auth")
local headers = require("headers")

local access = {}

local function allow(exchange, bounds)
  local key = exchange.original:client().key
  return not (key and addresses.within(key, bounds)) and { status = 403 } or nil
end

local CHECKS = {
  { field = "allow", refusal = allow },
  { field = "basicAuth", refusal = basic_auth.refusal },
  { field = "forwardAuth", refusal = forward_auth.refusal },
}

-- A challenge tells the client how to get in, which a 403 does not. It gets each that there is.
local function joined(earlier, later)
  if earlier.status == 401 and later.status == 401 then
    for _, header in ipairs(earlier.headers or {}) do
      headers.of_reply(later):add(header.name, header.value)
    end
  end
  return later.status == 403 and earlier or later
end

local function refusal_of(exchange, step)
  local kept
  for _, check in ipairs(CHECKS) do
    if step[check.field] then
      local refusal = check.refusal(exchange, step[check.field])
      if step.any and not refusal or refusal and not step.any then
        return refusal
      end
      kept = kept and refusal and joined(kept, refusal) or refusal
    end
  end
  return kept
end

function access.on_request(exchange, step)
  if step.users then
    -- For the basic auth of the next step.
    exchange.users = step.users
    return nil
  end
  if step.deny then
    local key = exchange.original:client().key
    if not key or addresses.within(key, step.deny) then
      return { status = 403 }
    end
  end
  local refusal = refusal_of(exchange, step)
  if not refusal and step.forwardAuth then
    forward_auth.copy_headers(exchange, step.forwardAuth)
  end
  return refusal
end

return access
