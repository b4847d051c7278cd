return {
  on_request = function(_, step)
    -- A copy, since other policies add to a reply's headers.
    local headers = { table.unpack(step.headers) }
    local body = step.body ~= "" and step.body or nil
    -- A text that was written for this route is not replaced by an error page.
    return { status = step.status, headers = headers, body = body, is_page = body ~= nil }
  end,
}
