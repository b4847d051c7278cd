local constants = require("constants")
local headers = require("headers")
local templates = require("templates")
local text = require("text")

local response_rewrites = {}

local BUFFER_BYTES = constants.number("BUFFER_BYTES")

local function rewrite_each(response, name, rewrite)
  local values = response:values(name)
  for index, value in ipairs(values) do
    values[index] = rewrite(value)
  end
  headers.replace(response, name, values)
end

local function with_new_start(value, from, to)
  return text.starts_with(value, from) and to .. value:sub(#from + 1) or value
end

local function rewrite_urls(response, from, to)
  rewrite_each(response, "location", function(url)
    return with_new_start(url, from, to)
  end)
  rewrite_each(response, "refresh", function(value)
    local delay, url = value:match("^(.-[Uu][Rr][Ll]=)(.*)")
    return delay and delay .. with_new_start(url, from, to) or value
  end)
end

local function bare_domain(domain)
  return (domain:lower():gsub("^%.", ""))
end

local function rewrite_cookies(exchange, step, response)
  -- A semicolon from the request would add attributes of the client's choosing.
  local function to(replacement)
    return replacement and text.percent_encoded(templates.line(exchange, replacement.to), ";")
  end
  local path, domain = step.cookiePath, step.cookieDomain
  local new_path, new_domain = to(path), to(domain)
  local old_domain, written = domain and bare_domain(domain.from), 0
  local function rewrite_attribute(start, name, value)
    if path and name:lower() == "path" then
      value = with_new_start(value, path.from, new_path)
    elseif domain and name:lower() == "domain" and bare_domain(value) == old_domain then
      value = new_domain
    end
    -- A backend can repeat an attribute thousands of times, and each grows by the replacement.
    written = written + #value
    assert(written <= BUFFER_BYTES, "rewritten cookies do not fit in the buffer")
    return start .. value
  end
  rewrite_each(response, "set-cookie", function(cookie)
    return (cookie:gsub("(;%s*(%a+)=)([^;]*)", rewrite_attribute))
  end)
end

local function flags_for(cookie, rules)
  local name = cookie:match("^%s*([^=;%s]*)"):lower()
  for _, flags in ipairs(rules) do
    if not flags.name or flags.name:lower() == name then
      return flags
    end
  end
end

local function with_flags(cookie, flags)
  local wanted = { secure = flags.secure, httponly = flags.httpOnly, samesite = flags.sameSite }
  local others = cookie:gsub(";%s*([^=;%s]*)[^;]*", function(name)
    return (name == "" or wanted[name:lower()] ~= nil) and ""
  end)
  return others
    .. (flags.secure and "; Secure" or "")
    .. (flags.httpOnly and "; HttpOnly" or "")
    .. (flags.sameSite and "; SameSite=" .. flags.sameSite or "")
end

local function flag_cookies(response, rules)
  rewrite_each(response, "set-cookie", function(cookie)
    local flags = flags_for(cookie, rules)
    return flags and with_flags(cookie, flags) or cookie
  end)
end

function response_rewrites.on_response(exchange, step, response)
  if step.location then
    rewrite_urls(response, step.location.from, templates.line(exchange, step.location.to))
  end
  if step.cookiePath or step.cookieDomain then
    rewrite_cookies(exchange, step, response)
  end
  if step.cookieFlags then
    flag_cookies(response, step.cookieFlags)
  end
end

return response_rewrites
