return {
  on_request = function(_, step)
    -- A copy, since other policies add to a reply's headers.
    local headers = { table.unpack(step.headers) }
    return { status = step.status, headers = headers, body = step.body ~= "" and step.body or nil }
  end,
}
