// Runs a script's main function, and reports a failure as a message instead of a stack trace.
export function runScript(main: () => Promise<void>): void {
  main().catch((error: Error & { remedy?: string }) => {
    console.error([error.message, error.remedy].filter(Boolean).join("\n"));
    process.exitCode = 1;
  });
}
