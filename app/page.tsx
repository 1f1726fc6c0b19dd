export { Workbench as default } from '@/components/shell/Workbench';
