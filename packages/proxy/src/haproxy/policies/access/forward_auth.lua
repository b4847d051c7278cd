local headers = require("headers")
local relay = require("relay")
local templates = require("templates")

local forward_auth = {}

local function ask(exchange, check)
  local query = check.target.query and "?" .. templates.query(exchange, check.target.query) or ""
  local subrequest = {
    method = check.method,
    target = templates.path(exchange, check.target) .. query,
    headers = relay.copy_headers(exchange.txn),
    body = check.method ~= "GET" and check.method ~= "HEAD" and "" or nil,
  }
  headers.remove_lookalikes(subrequest.headers, exchange.original.headers, check.names)
  templates.edit_headers(exchange, subrequest.headers, check.headers)
  return relay.ask(exchange, check.backend, subrequest)
end

-- A route may ask several servers, so what each answered is kept under its own check.
local function keep(exchange, check, answer)
  exchange.auth_headers = exchange.auth_headers or {}
  exchange.auth_headers[check] = answer.headers
  exchange.auth_answer = answer.headers
  exchange:send_cookies(headers.only(answer.headers, "set-cookie"), true)
end

local function answered(exchange, check, name)
  local kept = exchange.auth_headers and exchange.auth_headers[check]
  return kept and kept:values(name) or {}
end

function forward_auth.refusal(exchange, check)
  local answer = ask(exchange, check)
  local status = answer and answer.status or 500
  if status < 300 then
    keep(exchange, check, answer)
    return nil
  elseif status == 401 and check.signIn then
    keep(exchange, check, answer)
    return templates.redirect(exchange, 302, check.signIn)
  elseif status == 401 then
    return { status = 401, headers = headers.only(answer.headers, "www-authenticate") }
  end
  return { status = status == 403 and 403 or 500 }
end

-- For every admitted request, also one that another check admitted without asking.
function forward_auth.copy_headers(exchange, check)
  local request = headers.of_request(exchange.txn)
  headers.remove_lookalikes(request, exchange.original.headers, check.copyHeaders)
  for _, name in ipairs(check.copyHeaders) do
    headers.replace(request, name, answered(exchange, check, name))
  end
end

return forward_auth
