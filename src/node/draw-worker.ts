import { serveTasks } from "../parallel/pool.js";
import { drawTasks } from "./draw.js";

serveTasks(drawTasks);
