import { defineConfig } from "vitest/config";

// The timeout only catches a hang: no test is about speed.
export default defineConfig({ test: { include: ["test/**/*.test.ts"], testTimeout: 180_000, hookTimeout: 180_000 } });
