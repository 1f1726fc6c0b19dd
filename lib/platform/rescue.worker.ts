import { expose } from 'comlink';
import { rescueTranscript } from '@/lib/formats/rescue';

expose(rescueTranscript);
