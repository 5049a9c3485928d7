import { serveTasks } from "../../parallel/pool.js";
import { drawTasks } from "./draw-tasks.js";

serveTasks(drawTasks);
