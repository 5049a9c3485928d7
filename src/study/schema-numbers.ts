import { z } from "zod";

export const count = (least: number, most: number): z.ZodInt => z.int().min(least).max(most);
export const between = (least: number, most: number): z.ZodNumber => z.number().min(least).max(most);
export const positive = (most: number): z.ZodNumber => z.number().positive().max(most);

export const area = z
  .tuple([z.number(), z.number(), z.number(), z.number()])
  .refine(([west, south, east, north]) => west < east && south < north, "it encloses nothing")
  .describe("Give [west, south, east, north] in metres.");
