// A standalone server has only the files that Next traced, as on a host such as Vercel.
export default { output: "standalone", experimental: { cpus: 1 } };
