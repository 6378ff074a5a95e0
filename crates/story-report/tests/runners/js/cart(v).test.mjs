import { describe, test } from "vitest";
import declareScenarios from "./scenarios.cjs";

declareScenarios(describe, test);
