-- Finds a request's credential and does what the helper says; logins/messages.ts has the words.
local headers = require("headers")
local helper = require("helper")
local seen = require("policies.login.seen")
local text = require("text")

local login = {}

local LARGE_SESSION_BYTES = 4096

local function query(fields)
  local parts = {}
  for name, value in pairs(fields) do
    parts[#parts + 1] = name .. "=" .. text.percent_encoded(value, "[^%w._~-]")
  end
  table.sort(parts)
  return table.concat(parts, "&")
end

local function read_answer(line)
  local answer = { status = 503, header = {}, claim = {}, cookie = {} }
  for field, encoded in line:gmatch("(%a+)=([^&]*)") do
    local value = text.percent_decoded(encoded)
    if type(answer[field]) == "table" then
      local name, rest = value:match("^([^\n]*)\n(.*)")
      table.insert(answer[field], { name = name, value = rest })
    else
      answer[field] = field == "body" and value or tonumber(value)
    end
  end
  answer.admits = answer.status == 0
  return answer
end

local function token_of(original, source)
  if source.from == "cookie" then
    local value = original:cookie(source.name)
    return value and (value:match('^"(.*)"$') or value)
  end
  local value = original:header(source.name or "authorization")
  return value and (value:match("^[Bb][Ee][Aa][Rr][Ee][Rr] +(.*)") or source.name and value)
end

-- Only this login's, so that the application's own cookies do not make each request a new query.
-- Also returns the others.
local function cookies_of(header, session)
  local own, others = {}, {}
  for cookie in (header or ""):gmatch("[^;%s][^;]*") do
    table.insert(cookie:match("^[^=]*"):find(session.id, 1, true) and own or others, cookie)
  end
  return table.concat(own, ";"), table.concat(others, "; ")
end

-- The names of the cookies in a header, each with an empty value.
local function without_values(header)
  return (header:gsub("=[^;]*", "="))
end

-- A script or another program could not follow a redirect to a login page, and each redirect leaves
-- a cookie. Browsers mark a script's requests as `cors` or `no-cors`.
local function is_navigation(original)
  return (original.method == "GET" or original.method == "HEAD")
    and (original:header("accept") or ""):find("text/html", 1, true)
    and not original:header("x-requested-with")
    and not (original:header("sec-fetch-mode") or ""):find("cors", 1, true)
end

local function judge_session(exchange, step)
  local original, session = exchange.original, step.session
  local own, others = cookies_of(original:header("cookie", ";"), session)
  local fields = {
    claims = step.claims,
    cookies = own,
    origin = original.scheme .. "://" .. original.authority,
  }
  local function ask(action)
    fields.action, fields.target = action, original.path .. original.search
    return read_answer(helper.ask(exchange, step.id, query(fields)) or "")
  end
  local path = exchange:comparable_path()
  -- Several logins on one host may have the same callback.
  local state = path == session.callbackPath and original:parameter("state")
  if state and text.starts_with(state, session.id) then
    return ask("callback")
  elseif path == session.logoutPath then
    fields.cookies = own .. ";" .. without_values(others)
    return ask("logout")
  end
  fields.action = "session"
  local answer = helper.recall(exchange, step.id, query(fields), read_answer)
  return answer.status == 401 and is_navigation(original) and ask("login") or answer
end

-- Also returns the variable in which the native rules leave the key of that credential.
local function judge(exchange, step)
  local token = step.token and token_of(exchange.original, step.token)
  if step.session and not token then
    return judge_session(exchange, step), "txn.session_key"
  elseif not token then
    local challenge = { name = "www-authenticate", value = "Bearer" }
    return { status = 401, header = { challenge }, cookie = {} }
  end
  local asked = query({ action = "token", claims = step.claims, token = token })
  return helper.recall(exchange, step.id, asked, read_answer), "txn.token_key"
end

-- A response's body can leave no room for a refreshed session, and a failed one would lose it. So
-- the browser gets it with a redirect to the same URL, where it is sure to follow one.
local function handover(original, answer)
  local origin = original.scheme .. "://" .. original.authority
  local follows = not original:header("upgrade") and (original:header("origin") or origin) == origin
  if answer.status == 307 or answer.admits and answer.cookie[1] and follows then
    local url = origin .. original.path .. original.search
    return { status = 307, headers = { { name = "location", value = url } } }
  end
end

-- No backend can read a session, and a large one would leave no room for the token that it holds.
-- Returns whether it was that large.
local function drop_large_session(exchange, session)
  local request = headers.of_request(exchange.txn)
  local own, others = cookies_of(table.concat(request:values("cookie"), ";"), session)
  if #own > LARGE_SESSION_BYTES then
    headers.replace(request, "cookie", { others ~= "" and others or nil })
  end
  return #own > LARGE_SESSION_BYTES
end

local function pass_on(exchange, answer)
  local request, names = headers.of_request(exchange.txn), {}
  for index, header in ipairs(answer.header) do
    names[index] = header.name
  end
  headers.remove_lookalikes(request, exchange.original.headers, names)
  exchange.set_by_login = exchange.set_by_login or {}
  for _, header in ipairs(answer.header) do
    headers.replace(request, header.name, { header.value ~= "" and header.value or nil })
    exchange.set_by_login[header.name:lower()] = true
  end
  -- The first login is the most general policy's, which a route's own must not overrule.
  exchange.claims = exchange.claims or {}
  for _, claim in ipairs(answer.claim) do
    exchange.claims[claim.name] = exchange.claims[claim.name] or claim.value
  end
end

function login.on_request(exchange, step)
  local answer, key_variable = judge(exchange, step)
  exchange:send_cookies(answer.cookie)
  local redirect = handover(exchange.original, answer)
  if redirect then
    return redirect
  elseif not answer.admits and answer.status ~= 431 then
    return { status = answer.status, headers = answer.header, body = answer.body }
  end
  local dropped = step.session and drop_large_session(exchange, step.session)
  if not answer.admits or not pcall(pass_on, exchange, answer) then
    return headers.too_large()
  elseif not dropped then
    -- The native rules would pass a large session on.
    seen.note(exchange, key_variable, answer)
  end
end

return login
