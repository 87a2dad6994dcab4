// The character sets of spreadsheets from before Unicode. The package has no types for them.
declare module "@e965/xlsx/dist/cpexcel.full.mjs";
