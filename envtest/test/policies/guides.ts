export function describeGuides() {}
