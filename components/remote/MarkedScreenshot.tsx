import { useMemo, useState, type ReactNode } from 'react';
import type { Call, Pairing } from '@/lib/protocol/pairing';
import { markOf, type Mark } from '@/lib/tools/remote/marks';

const TURNS: Readonly<Record<string, number>> = { right: 0, down: 90, left: 180, up: 270 };

/** The screenshot that the model had when it made this call, with the place that the call points at. */
export default function MarkedScreenshot({ call, pairing }: { call: Call; pairing: Pairing }): ReactNode {
  const mark = useMemo(() => markOf(call, pairing), [call, pairing]);
  const [size, setSize] = useState<{ width: number; height: number }>();
  if (!mark) return null;
  const { action, direction, at, screenshot } = mark;
  const caption = `${`${action} ${direction}`.trim()} at (${at.x}, ${at.y}), on the screenshot before it`;
  const isOutside = size && (at.x < 0 || at.y < 0 || at.x > size.width || at.y > size.height);
  return (
    <figure className="space-y-0.5 pt-1">
      <div className="relative w-fit overflow-hidden rounded border">
        <img
          src={screenshot}
          alt="Screenshot"
          decoding="async"
          className="max-h-56 max-w-full"
          onLoad={({ currentTarget }) =>
            setSize({ width: currentTarget.naturalWidth, height: currentTarget.naturalHeight })
          }
        />
        {size && (
          // Its colours are fixed, since a screenshot does not follow the theme.
          <svg
            aria-hidden
            viewBox={`0 0 ${size.width} ${size.height}`}
            fill="none"
            strokeLinecap="round"
            className="absolute inset-0 size-full **:[vector-effect:non-scaling-stroke]"
          >
            <g stroke="white" strokeWidth={5}>
              <Shape mark={mark} unit={size.width / 40} />
            </g>
            <g stroke="#e11d48" strokeWidth={2.5}>
              <Shape mark={mark} unit={size.width / 40} />
            </g>
          </svg>
        )}
      </div>
      <figcaption className="text-xs text-muted">
        {caption}
        {isOutside && (
          <span className="text-warn">
            , but outside its {size.width} × {size.height} pixels
          </span>
        )}
      </figcaption>
    </figure>
  );
}

function Shape({ mark: { action, at, from, direction }, unit }: { mark: Mark; unit: number }): ReactNode {
  if (action === 'zoom' && from) return <path d={`M${from.x} ${from.y}H${at.x}V${at.y}H${from.x}Z`} />;
  const turn = action === 'scroll' ? TURNS[direction] : undefined;
  return (
    <>
      {from && <line x1={from.x} y1={from.y} x2={at.x} y2={at.y} />}
      <circle cx={at.x} cy={at.y} r={unit} />
      {typeof turn === 'number' && (
        <path
          d="M1 0H4M3 -1L4 0L3 1"
          transform={`translate(${at.x} ${at.y}) rotate(${turn}) scale(${unit})`}
        />
      )}
    </>
  );
}
