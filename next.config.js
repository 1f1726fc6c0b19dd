/** @type {import('next').NextConfig} */
export default {
  output: 'export',
  trailingSlash: true,
  basePath: process.env.LOOPSTEP_BASE_PATH ?? '',
  // `npm run typecheck` does this once; a build need not repeat it.
  typescript: { ignoreBuildErrors: true },
  agentRules: false,
  devIndicators: false,
};
