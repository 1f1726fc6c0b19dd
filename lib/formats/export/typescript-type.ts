import type { Shape } from './shape';

export const propertyName = (key: string): string =>
  /^[A-Za-z_$][\w$]*$/.test(key) ? key : JSON.stringify(key);

export function typescriptType(shape: Shape, margin = ''): string {
  switch (shape.kind) {
    case 'integer':
      return 'number';
    case 'constant':
      return JSON.stringify(shape.value);
    case 'union':
      return shape.options.map((option) => typescriptType(option, margin)).join(' | ');
    case 'list':
      return shape.of.kind === 'union'
        ? `(${typescriptType(shape.of, margin)})[]`
        : `${typescriptType(shape.of, margin)}[]`;
    case 'map':
      return `Record<string, ${typescriptType(shape.of, margin)}>`;
    case 'record': {
      const inner = `${margin}  `;
      const fields = shape.fields.map(({ name, shape, required, description }) => {
        const comment =
          description && `${inner}/** ${description.replace(/\s+/g, ' ').replaceAll('*/', '*\\/')} */\n`;
        return `${comment}${inner}${propertyName(name)}${required ? '' : '?'}: ${typescriptType(shape, inner)};\n`;
      });
      return `{\n${fields.join('')}${margin}}`;
    }
    default:
      return shape.kind;
  }
}
