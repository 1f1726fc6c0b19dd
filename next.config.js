const basePath = process.env.LOOPSTEP_BASE_PATH ?? '';

/** @type {import('next').NextConfig} */
export default {
  output: 'export',
  trailingSlash: true,
  basePath,
  env: { LOOPSTEP_BASE_PATH: basePath },
  // `npm run typecheck` does this once; a build need not repeat it.
  typescript: { ignoreBuildErrors: true },
  // The build reads from them which packages the page holds, for the notices, and then removes them.
  productionBrowserSourceMaps: true,
  agentRules: false,
  devIndicators: false,
};
