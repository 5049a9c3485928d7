import type { KeyboardEvent, ReactNode } from "react";

interface TabsProps<Name extends string> {
  readonly label: string;
  readonly titles: Partial<Record<Name, string>>;
  readonly current: Name;
  readonly onChoose: (name: Name) => void;
}

export function Tabs<Name extends string>({ label, titles, current, onChoose }: TabsProps<Name>): ReactNode {
  const names = Object.keys(titles) as Name[];
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = (names.indexOf(current) + step + names.length) % names.length;
    onChoose(names[next]);
    (event.currentTarget.children[next] as HTMLElement).focus();
  };
  return (
    <div className="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {names.map((name) => (
        <button
          key={name}
          role="tab"
          aria-selected={name === current}
          tabIndex={name === current ? 0 : -1}
          onClick={() => onChoose(name)}
        >
          {titles[name]}
        </button>
      ))}
    </div>
  );
}
