// A changelog tells users what has changed, so it names no commits, and no packages that merely moved with it.
module.exports = {
  getReleaseLine: async ({ summary }) => `- ${summary.replaceAll(/\n(?=.)/g, '\n  ')}`,
  getDependencyReleaseLine: async () => '',
};
