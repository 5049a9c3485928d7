export const PAGE_STYLE = `
:root { color-scheme: light dark; --ink: #1c1f23; --soft: #5a626b; --line: #dde1e6; --page: #fff; --accent: #0072b2; --note: #fdf6e7; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e7eaee; --soft: #a1a9b3; --line: #363c44; --page: #15181c; --accent: #56b4e9; --note: #2b2618; }
}
body { margin: 0; background: var(--page); color: var(--ink); font: 16px/1.55 system-ui, "Segoe UI", Arial, sans-serif; }
main { max-width: 1080px; margin: 0 auto; padding: 44px 24px 64px; }
h1 { font-size: 2rem; line-height: 1.2; margin: 0 0 18px; max-width: 48rem; letter-spacing: -0.01em; text-wrap: balance; }
h2 { font-size: 1.25rem; margin: 48px 0 12px; padding-top: 18px; border-top: 1px solid var(--line); }
p { max-width: 48rem; margin: 0 0 10px; }
.realistic { font-size: 1.35rem; line-height: 1.3; font-weight: 600; color: var(--accent); margin-bottom: 20px; }
.lead { font-size: 1.08rem; }
.caveats { background: var(--note); border-left: 4px solid #e69f00; margin: 20px 0 26px; padding: 12px 16px 2px; max-width: 46rem; }
.note, figcaption, footer { color: var(--soft); font-size: 0.9rem; }
.table { overflow-x: auto; margin: 14px 0 10px; }
table { border-collapse: collapse; font-size: 0.94rem; font-variant-numeric: tabular-nums; }
th, td { padding: 6px 24px 6px 0; text-align: left; border-bottom: 1px solid var(--line); vertical-align: top; }
th { color: var(--soft); font-weight: 600; }
.number { text-align: right; white-space: nowrap; }
figure { margin: 18px 0; }
figure img { display: block; max-width: 100%; height: auto; background: #fff; border-radius: 6px; }
figcaption { max-width: 48rem; margin-top: 8px; }
figcaption b { color: var(--ink); }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr)); column-gap: 32px; }
a { color: var(--accent); }
pre { overflow-x: auto; font-size: 0.85rem; }
summary { cursor: pointer; margin-top: 14px; }
footer { margin-top: 40px; }
@media print { figure, .table { break-inside: avoid; } h2 { break-after: avoid; } }
`;
