const basePath = process.env.LOOPSTEP_BASE_PATH ?? '';

/** @type {import('next').NextConfig} */
export default {
  output: 'export',
  trailingSlash: true,
  basePath,
  // The second is set only where scripts/build-report.ts bundles the same views.
  env: { LOOPSTEP_BASE_PATH: basePath, LOOPSTEP_REPORT: '' },
  // `npm run typecheck` does this once; a build need not repeat it.
  typescript: { ignoreBuildErrors: true },
  // The build reads from them which packages the page holds, for the notices, and then removes them.
  productionBrowserSourceMaps: true,
  agentRules: false,
  devIndicators: false,
};
