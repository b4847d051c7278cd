-- What ends a request that its policies have let through.
-- Each returns a backend's id, or nil and a reply.
local Original = require("original")
local paths = require("paths")
local policies = require("policies")
local templates = require("templates")

local actions = {}

local DEFAULT_PORTS = Original.DEFAULT_PORTS

local function pick_share(action)
  local ticket = math.random(action.totalWeight)
  for _, share in ipairs(action.shares) do
    ticket = ticket - share.weight
    if ticket <= 0 then
      return share
    end
  end
end

function actions.forward(exchange, action)
  local share = action.shares[2] and pick_share(action) or action.shares[1]
  if exchange.steer then
    share = exchange.steer(action.shares, share)
  end
  if not share.backend then
    exchange.answered_by = "closed"
    return nil, { status = 500 }
  end
  return share.backend, (policies.on_request(exchange, share.steps))
end

function actions.respond(exchange, action)
  exchange.answered_by = action.status >= 500 and "closed" or action.status ~= 404 and "respond" or nil
  return nil, { status = action.status }
end

function actions.redirect(exchange, action)
  exchange.answered_by = "redirect"
  if action.url then
    return nil, templates.redirect(exchange, action.status, action.url)
  end
  local scheme = action.scheme or exchange.original.scheme
  local port = action.port or DEFAULT_PORTS[action.scheme] or exchange.original.port
  local host = action.host or exchange:header("host"):gsub(":%d*$", "")
  local authority = port == DEFAULT_PORTS[scheme] and host or host .. ":" .. port
  local path = action.path and paths.changed(exchange:path(), action.path) or exchange:path()
  local location = scheme .. "://" .. authority .. path .. exchange:query_string()
  return nil, { status = action.status, headers = { { name = "location", value = location } } }
end

return actions
