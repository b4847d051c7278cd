local cors = {}

local DEFAULT_PORTS = { http = "80", https = "443" }

local function host_fits(host, pattern)
  local stars, suffix = pattern:match("^(%**)(.*)")
  if stars == "" or suffix == "" then
    return stars ~= "" or host == pattern
  end
  local rest = host:sub(1, -#suffix - 1)
  return rest ~= "" and rest .. suffix == host and (stars == "**" or not rest:find(".", 1, true))
end

local function split(origin)
  local scheme, authority = origin:lower():match("^(%a[%w+.-]*)://([%w_.*:%[%]-]+)$")
  if scheme then
    local host, port = authority:match("^(.+):(%d+)$")
    return scheme, host or authority, port or DEFAULT_PORTS[scheme]
  end
end

local function is_allowed(exchange, origin, step)
  local scheme, host, port = split(origin)
  for _, allowed in ipairs(step.origins) do
    exchange:spend(1, #allowed + #origin // 16)
    local allowed_scheme, pattern, allowed_port = split(allowed)
    if allowed == "*"
      or scheme and scheme == allowed_scheme and port == allowed_port and host_fits(host, pattern)
    then
      return true
    end
  end
  return false
end

-- Browsers take "*" literally once credentials are allowed, so what was asked for is echoed.
local function listed(names, asked)
  for _, name in ipairs(names) do
    if name == "*" then
      return asked
    end
  end
  return names[1] and table.concat(names, ", ")
end

local function grant(exchange, step, origin)
  return {
    ["allow-origin"] = origin,
    ["allow-credentials"] = step.credentials and "true" or nil,
    ["expose-headers"] = listed(step.exposeHeaders, "*"),
    ["allow-methods"] = exchange.preflight and listed(step.methods, exchange.preflight) or nil,
    ["allow-headers"] = exchange.preflight
      and listed(step.headers, exchange:header("access-control-request-headers")) or nil,
    ["max-age"] = exchange.preflight and tostring(step.maxAgeSeconds) or nil,
  }
end

function cors.on_request(exchange, step)
  local origin = exchange:header("origin")
  exchange.preflight = origin and exchange:method() == "OPTIONS"
    and exchange:header("access-control-request-method")
  exchange.cors_grant = origin and is_allowed(exchange, origin, step)
    and grant(exchange, step, origin) or {}
  return exchange.preflight and { status = 204 } or nil
end

local GRANTS = {
  "allow-origin", "allow-credentials", "allow-methods", "allow-headers", "expose-headers", "max-age"
}

-- What "*" stands for, beside the names that later steps may still add.
local function spelled_out(exposed, response)
  local names, is_skipped = {}, { ["*"] = true, ["set-cookie"] = true }
  for _, list in ipairs({ exposed, response:names() }) do
    for _, name in ipairs(list) do
      names[#names + 1] = not is_skipped[name:lower()] and name or nil
      is_skipped[name:lower()] = true
    end
  end
  return names[1] and table.concat(names, ", ")
end

-- The policy is the only authority: what a backend grants on its own is taken out.
function cors.on_response(exchange, step, response)
  if step.credentials and exchange.cors_grant["expose-headers"] == "*" then
    exchange.cors_grant["expose-headers"] = spelled_out(step.exposeHeaders, response)
  end
  for _, name in ipairs(GRANTS) do
    local value = exchange.cors_grant[name]
    if value then
      response:set("access-control-" .. name, value)
    else
      response:remove("access-control-" .. name)
    end
  end
  response:add("vary", exchange.preflight
    and "Origin, Access-Control-Request-Method, Access-Control-Request-Headers" or "Origin")
end

return cors
