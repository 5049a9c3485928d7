import { serveTasks } from "../parallel/pool.js";
import { studyTasks } from "./tasks.js";

serveTasks(studyTasks);
