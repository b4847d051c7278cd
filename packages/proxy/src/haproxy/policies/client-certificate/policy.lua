local regex = require("regex")
local templates = require("templates")

local client_certificate = {}

local SUBJECT = { { from = "certificateSubject" } }

local function verdict_of(exchange, step)
  if exchange:tls("used") ~= "1" then
    return "NONE"
  end
  local verified = exchange.authority == step.authority and exchange:tls("verify") == "0"
  return verified and "SUCCESS" or "FAILED"
end

function client_certificate.on_request(exchange, step)
  if step.onlyOverTls and exchange.scheme ~= "https" then
    return nil
  end
  local verdict = verdict_of(exchange, step)
  exchange.certificate_verdict = verdict
  local enough = verdict == "SUCCESS" or step.require == "nothing"
    or verdict == "NONE" and step.require == "validIfSent"
  if not enough then
    return step.errorPage and templates.redirect(exchange, 302, step.errorPage) or { status = 400 }
  end
  if step.regex then
    step.search = step.search or assert(regex.compile(exchange, step.program))
    -- Anyone can write any subject into a certificate that nobody vouches for.
    if verdict ~= "SUCCESS" or not step.search(exchange, templates.line(exchange, SUBJECT)) then
      return { status = 403 }
    end
  end
end

return client_certificate
