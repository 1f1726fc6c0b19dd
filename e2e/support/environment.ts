// Loaded before any test, so that neither a test nor what it starts gets the keys, upstream or proxies of its user.
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC_.*|LOOPSTEP_PRICES|(https?|all|no)_proxy)$/i.test(name)) delete process.env[name];
}
