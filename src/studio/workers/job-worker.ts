import { serveTasks } from "../../parallel/pool.js";
import { jobTasks } from "./job-tasks.js";

serveTasks(jobTasks);
