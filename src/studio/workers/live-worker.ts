import { serveTasks } from "../../parallel/pool.js";
import { liveTasks } from "./live-tasks.js";

serveTasks(liveTasks);
